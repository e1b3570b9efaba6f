// What the formulas call.
#show math.equation: set text(font: "New Computer Modern Math", weight: 450)

#let texBlank() = math.class("normal", box())
#let texOrd(body) = math.class("normal", body)
// An operator that is made ordinary by itself no longer grows in a display.
#let texLarge(sign) = texOrd(sign + math.class("closing", box()))
#let texHeavy(body) = text(weight: "bold", body)
#let texTinted(colour, body) = text(fill: rgb(colour), body)
#let texScaled(size, body) = text(size: size, body)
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

#let texAngled(body) = context {
  let stroke = 0.04em + text.fill
  box(stroke: (top: stroke, right: stroke), inset: (top: 0.15em, right: 0.15em, left: 0.05em), texInked(body))
}

#let texFilled(fill, border, body) = {
  box(fill: rgb(fill), stroke: if border != none { 0.04em + rgb(border) }, inset: 0.3em, texInked(body))
}

#let texCircled(body) = context {
  let (width, height) = measure(texInked(body))
  let across = calc.max(width, height) + 0.35em.to-absolute()
  box(stroke: 0.04em + text.fill, radius: 50%, inset: (x: (across - width) / 2, y: (across - height) / 2), texInked(body))
}

// `body`, taking this much room above and below the baseline, and raised by `rise`.
#let texPlaced(ascent, depth, rise: 0pt, body) = {
  let size = texExtent(body)
  box(width: size.width, height: ascent + depth, baseline: depth, place(dy: ascent - size.ascent - rise, texInked(body)))
}

#let texSmashed(above, below, body) = context {
  let (ascent, depth) = texExtent(body)
  texPlaced(if above { 0pt } else { ascent }, if below { 0pt } else { depth }, body)
}

#let texRaised(rise, body) = context {
  let (rise, (ascent, depth)) = (rise.to-absolute(), texExtent(body))
  texPlaced(calc.max(0pt, ascent + rise), calc.max(0pt, depth - rise), rise: rise, body)
}

#let texMirrored(body) = context {
  let (width, ascent, depth) = texExtent(body)
  box(width: width, height: ascent + depth, baseline: depth, place(scale(x: -100%, texInked(body))))
}

#let texRule(width, height, rise) = context box(width: width, height: height, baseline: -rise, fill: text.fill)

#let texSidedFraction(side, upper, lower) = context {
  let width(part) = measure(texInked(math.inline(part))).width
  let slack = h(calc.max(0pt, width(lower) - width(upper)))
  math.frac(if side == left { upper + slack } else { slack + upper }, lower)
}

#let texLapped(overhang, body) = context {
  let width = measure(texInked(body)).width
  box(inset: (left: -overhang * width, right: (overhang - 1) * width), texInked(body))
}

#let texAtop(upper, lower) = math.vec(delim: none, upper, lower)

// Cells on common baselines, centred on the math axis. `columns` pairs each alignment with the gap before it.
#let texTabular(columns, rows, gaps, small: false, level: none, rules: none, tags: none, anchors: ()) = context {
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
      let rule(kind, draw) = {
        set line(stroke: (thickness: 0.04em, paint: text.fill, dash: if kind == "dashed" { "dashed" }))
        for shift in if kind == "double" { (-0.1 * em, 0.1 * em) } else { (0pt,) } { draw(shift) }
      }
      for (index, kind) in rules.first() {
        rule(kind, shift => place(top + left, dy: acrosses.at(index) + shift, line(length: width)))
      }
      for (index, kind) in rules.last() {
        rule(kind, shift => place(top + left, dx: downs.at(index) + shift, line(length: height, angle: 90deg)))
      }
    }
  })
  let baseline = if level == none { height / 2 - 0.25 * em } else { height - baselines.at(level) }
  if tags == none { return box(baseline: baseline, cells) }

  // The lines are centred while there is room, then move away from their tags, and at last shrink.
  let beside = calc.max(..tags.map(((tag, _)) => texExtent(tag).width)) + 0.8 * em
  box(width: 100%, baseline: baseline, layout(room => {
    let free = calc.max(em, room.width - beside)
    let factor = if width > free { free / width } else { 1 }
    let indent = calc.max(0pt, calc.min((room.width - width) / 2, free - width))
    // Tags shrink only as far as they must to stay clear of one another.
    let tag-factor = calc.min(1, 1.4 * factor)
    block(width: room.width, height: factor * height, {
      place(top + left, dx: indent, std.scale(factor * 100%, origin: top + left, cells))
      for ((tag, is-counted), baseline) in tags.zip(baselines) {
        let shown = if is-counted [#texInked(tag)<line-number>] else { texInked(tag) }
        let shown = std.scale(tag-factor * 100%, origin: top + right, shown)
        place(top + right, dy: factor * baseline - tag-factor * texExtent(tag).ascent, shown)
      }
    })
  }))
}
