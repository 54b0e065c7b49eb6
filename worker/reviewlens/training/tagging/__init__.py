"""Training a tagger: one network for the label, the opinions, their topics and their aspects."""
