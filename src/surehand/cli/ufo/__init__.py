"""What `surehand -m MODE -p PLAN` does with UFO's plan files."""
