"""BERT, DistilBERT, RoBERTa and XLM-R classifiers, built from their weights into ONNX graphs."""
