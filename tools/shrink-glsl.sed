# Takes the comments and needless spaces out of GLSL, and keeps its lines. For `sed -E`.
s|^ *||
s| *//.*||
# A directive keeps its spaces, since one after a macro's name has a meaning.
/^#/b
s/ *([][(){},;?:]) */\1/g
# An operator keeps a space that parts it from another, as in `a - -b`.
s/([][:alnum:]_)]) +([-+*\/%<>=!&|^])/\1\2/g
s/([-+*\/%<>=!&|^]) +([[:alnum:]_(])/\1\2/g
s/= +([-!~])/=\1/g
s/ +\\$/ \\/
