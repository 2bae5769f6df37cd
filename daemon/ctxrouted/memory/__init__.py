"""What conversations have touched and seen, and what is learned from that."""
