"""What a user's file is, and how its columns map."""
