"""What the memory knows of English: word lists, sentences, stems and role words."""
