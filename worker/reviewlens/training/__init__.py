"""Training, calibration and evaluation. Only training needs torch, and only it imports torch."""
