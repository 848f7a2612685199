"""From sound to log-likelihoods of phone states: the GMM-HMM and the neural model."""
