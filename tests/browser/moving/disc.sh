# Draws a disc, cropped to its own size.
read -r request
field() { printf '%s' "$request" | sed "s/.*\"$1\": *\"\{0,1\}\([^\",}]*\).*/\1/"; }
r=$(field radius)
cat > "$(field out_dir)/disc.svg" <<SVG
<svg xmlns="http://www.w3.org/2000/svg" width="300" height="$((2 * r))"><circle cx="150" cy="$r" r="$r" fill="#17589e"/></svg>
SVG
echo '{"values": {"diameter": '$((2 * r))'}, "images": {"shape": "disc.svg"}}'
