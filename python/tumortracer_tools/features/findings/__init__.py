"""What every kind of evidence uses to tell a report what it found."""
