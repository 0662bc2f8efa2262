"""What holds: claims, roles, and the statements that later ones revise."""
