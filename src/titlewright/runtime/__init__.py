"""What any long run needs: cores, threads, batches, progress, atomic files and journals."""
