apiVersion: example.com/v1
kind: Sample
metadata:
  name: blanks
spec:
  a:	one	# two
  b: |	# three
    x	y
    	z
    	
  c: !!str	1
  d: "a	b\	c"
  e: a	b	
    	
  f: {
	"g": [
		"h"
	]
  }
  breaks: ["ab", "a b", "a b", "a﻿b"]
  unended: |
    last