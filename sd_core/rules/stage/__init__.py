"""What a ZM tells a story with: a cast, and calls for a roll."""
