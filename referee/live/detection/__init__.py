"""What is new on the sheet: dots, marks, folds and changed shapes."""
