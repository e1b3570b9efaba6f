a=$(sed 's/.*"a": *\([0-9]*\).*/\1/')
cat <<JSON
{"plots": {"all": {"panels": [
  {"y": {"range": [0, 10]}, "layers": [
    {"mark": "heatmap", "x": [0, 4], "y": [0, 10], "z": [[0, 1], [$a, 3]]},
    {"label": "a, \"b\"", "play": true, "marker": "square", "steps": [0, 5, 6, 7, 9], "x": [0, 1, 2, 3, 4], "y": [1, $a.5, null, 1, $a]},
    {"mark": "points", "label": "=discs", "x": [1, 2], "y": [$a, 7.$a]},
    {"mark": "points", "label": "rings", "marker": "ring", "x": [0.5, 2.5], "y": [$a, 8.$a]},
    {"mark": "points", "label": "stars", "marker": "star", "x": [1.5, 3.5], "y": [$a, 9.$a]},
    {"mark": "arrow", "label": "arrows", "x": [0, 1, 2, 3], "y": [5, $a, $a, 6]},
    {"mark": "rule", "label": "rule", "y": [$a.123456789]},
    {"label": "faint", "faint": true, "x": [0, 4], "y": [0.123456789, 2]},
    {"label": "steady", "x": [0, 1, 4], "y": [0.123456789, 1, 2]}]},
  {"y": {"scale": "log", "range": [1e-6, 10]}, "layers": [{"label": "dated", "x": ["2024-01-01", "2024-02-01", "2024-03-01"], "y": [$a, ${a}e-5, 0.1]}]},
  {"layers": [{"mark": "bars", "label": "bars", "x": ["one", "two"], "y": [$a.123456789, 1]},
              {"mark": "points", "label": "named", "x": ["two"], "y": [$a]}]}]}}}
JSON
