"""The whole system on this machine, for one file of reviews."""
