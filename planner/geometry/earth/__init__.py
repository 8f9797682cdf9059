"""The Earth as a surface: its frame, its longitudes and its geodesics."""
