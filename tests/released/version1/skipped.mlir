not IR (
