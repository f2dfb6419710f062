"""What any program needs: errors, progress, lines, parallel work and atomic files."""
