// What the formulas call.
#show math.equation: set text(font: "New Computer Modern Math", weight: 450)

#let texBlank() = math.class("normal", box())
#let texOrd(body) = math.class("normal", body)
#let texHeavy(body) = text(weight: "bold", body)
#let texTinted(colour, body) = text(fill: rgb(colour), body)
#let texWords(string, ..options) = text(font: "Libertinus Serif", weight: "regular", ..options, string)
#let texSized(delimiter, height) = math.stretch(delimiter, size: height - 0.01em)

// A formula as a box that is exactly as high as its ink. Its parent's description speaks for it.
#let texInked(body) = {
  set par(leading: 0pt)
  set text(top-edge: "bounds", bottom-edge: "bounds")
  pdf.artifact(box(math.equation(block: false, alt: " ", body)))
}

#let texExtent(body) = {
  let (width, height) = measure(texInked(body))
  let tall = 1000em.to-absolute()
  let depth = measure(texInked(body + box(height: tall))).height - tall
  (width: width, ascent: height - depth, depth: depth)
}

#let texBoxed(body) = context box(stroke: 0.04em + text.fill, inset: 0.3em, texInked(body))

#let texSmashed(body) = context {
  let (width, ascent) = texExtent(body)
  box(width: width, height: 0pt, place(dy: -ascent, texInked(body)))
}

#let texLapped(overhang, body) = context {
  let width = measure(texInked(body)).width
  box(inset: (left: -overhang * width, right: (overhang - 1) * width), texInked(body))
}

#let texAtop(upper, lower) = math.vec(delim: none, upper, lower)

// Cells on common baselines, centred on the math axis. `columns` pairs each alignment with the gap before it.
#let texTabular(columns, rows, gaps, small: false, rules: none, tags: none, anchors: ()) = context {
  let em = 1em.to-absolute()
  let scale = if small { 0.7 } else { 1 }
  let sizes = rows.map(row => row.map(texExtent))
  let margin = if rules == none { 0pt } else { 0.5 * em }

  let (x, lefts, widths, downs) = (margin, (), (), (0pt,))
  for (index, (_, gap)) in columns.enumerate() {
    x += scale * gap.to-absolute()
    if index > 0 { downs.push(x - scale * gap.to-absolute() / 2) }
    lefts.push(x)
    widths.push(calc.max(..sizes.map(row => row.at(index).width)))
    x += widths.last()
  }
  let width = x + margin
  downs.push(width)

  let (least-ascent, least-depth) = if small { (0.4 * em, 0.1 * em) } else { (0.75 * em, 0.25 * em) }
  let (y, baselines, acrosses) = (margin / 5, (), (0pt,))
  for (index, row) in sizes.enumerate() {
    y += calc.max(least-ascent, ..row.map(size => size.ascent))
    baselines.push(y)
    y += calc.max(least-depth, ..row.map(size => size.depth))
    if index + 1 < rows.len() {
      y += gaps.at(index).to-absolute()
      acrosses.push(y - 0.1 * em)
    }
  }
  let height = y + margin / 5
  acrosses.push(height)

  let put(x, baseline, size, body) = place(top + left, dx: x, dy: baseline - size.ascent, box(width: size.width + 1pt, align(left, texInked(body))))
  let cells = box(width: width, height: height, {
    for (row, row-sizes, baseline) in rows.zip(sizes, baselines) {
      for (cell, size, (side, _), x, room) in row.zip(row-sizes, columns, lefts, widths) {
        let share = if side == left { 0 } else if side == center { 0.5 } else { 1 }
        put(x + share * (room - size.width), baseline, size, cell)
      }
    }
    for (id, baseline) in anchors.zip(baselines) {
      if id != none { place(top + left, dy: baseline - em, [#metadata(none)#label(id)]) }
    }
    if rules != none {
      set line(stroke: 0.04em + text.fill)
      for index in rules.first() { place(top + left, dy: acrosses.at(index), line(length: width)) }
      for index in rules.last() { place(top + left, dx: downs.at(index), line(length: height, angle: 90deg)) }
    }
  })
  let baseline = height / 2 - 0.25 * em
  if tags == none { return box(baseline: baseline, cells) }
  box(width: 100%, baseline: baseline, {
    align(center, cells)
    for (tag, baseline) in tags.zip(baselines) { place(top + right, dy: baseline - texExtent(tag).ascent, texInked(tag)) }
  })
}
