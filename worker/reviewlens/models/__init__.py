"""Model bundles and the families that run them. Only this package knows ONNX Runtime."""
