"""A review as one JSON value, as producers write it to the input topic."""

from reviewlens.records.codec import MAX_RECORD_BYTES, FieldSettings, decode_review, encode_review
from reviewlens.records.reasons import BadRecord, Reason

__all__ = ["MAX_RECORD_BYTES", "BadRecord", "FieldSettings", "Reason", "decode_review", "encode_review"]
