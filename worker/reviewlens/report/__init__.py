"""Views of results: one self-contained HTML report, and bar plots as PNG or SVG."""
