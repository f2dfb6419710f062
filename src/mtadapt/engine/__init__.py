"""What users call: any model, with segmenting, protecting and checking around it."""
