"""One teacher an expert: it chooses the features, and draws varied lessons from real tumours."""
