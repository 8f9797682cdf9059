"""What a page is made of, how it is filled, and how it is printed."""
