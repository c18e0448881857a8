"""The round trip through a listener, in Praat or a spreadsheet."""
