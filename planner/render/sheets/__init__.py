"""What worksheets and keys say, as documents that are not laid out yet."""
