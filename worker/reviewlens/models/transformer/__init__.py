"""BERT, DistilBERT, RoBERTa and XLM-R classifiers and taggers, built from their weights into ONNX graphs."""
