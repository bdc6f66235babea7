"""What is known about the patient: sex, age, biopsy site, histology and excluded sites."""
