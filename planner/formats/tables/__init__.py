"""Tables, as CSV and xlsx."""
