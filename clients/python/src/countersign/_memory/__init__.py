"""What an agent recalls of earlier runs, and what it leaves for later ones."""
