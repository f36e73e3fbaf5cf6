"""The noisy-channel models."""
