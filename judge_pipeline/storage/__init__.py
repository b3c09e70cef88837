"""What the pipeline keeps on disk. Every write is whole or absent."""
