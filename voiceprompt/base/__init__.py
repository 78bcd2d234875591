"""What every layer needs: errors, reading people's files, and where things are kept."""
