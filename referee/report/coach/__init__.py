"""The coach's review as words, charts and data, which the text, the JSON, the picture and the page share."""
