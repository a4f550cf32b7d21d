-- Unlike a copy of the bytes, this leaves behind dead space, and with it deleted text.
copy from database source to target
