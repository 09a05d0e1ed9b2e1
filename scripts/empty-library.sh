#!/bin/sh
# Takes the place of lib.exe in check-windows.sh: the `cc` crate wants the library to exist.
touch "${1#-out:}"
