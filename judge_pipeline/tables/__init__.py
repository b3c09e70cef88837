"""Every table, declared once: its columns, their types and their meaning."""
