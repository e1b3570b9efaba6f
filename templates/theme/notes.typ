// The look of the PDF. The text of the notes calls the functions defined here.

#let ink = rgb("#1f2023")
#let quiet = rgb("#5c5f66")
#let hairline = rgb("#c9c7c0")
#let wash = rgb("#f6f4ee")
#let accent = rgb("#17589e")
#let alert = rgb("#a3302a")

// Shares of the paper's width: a margin, the column, a gap, the notes, and what is left.
#let left-share = 0.095
#let column-share = 0.63
#let gap-share = 0.028
#let note-share = 0.19
#let top-margin = 25mm
#let bottom-margin = 24mm

#let anchor(id) = [#metadata(none)#label(id)]
#let power(base, exponent) = box[#base#super(typographic: false, size: 0.7em, exponent)]
#let rule() = align(center, line(length: 30%, stroke: 0.5pt + hairline))
#let run-in(body) = block(sticky: true, strong(body))
#let lead-in(body) = block(sticky: true, below: 0.9em, par(body))
#let work(id, body) = par(hanging-indent: 1.5em, justify: false, anchor(id) + body)
// Each of `works` is an id, a label such as [1], and the entry.
#let labelled-works(..works) = context {
  set par(justify: false)
  let cells = works.pos().map(((id, mark, body)) => (align(end, mark), par(anchor(id) + body)))
  grid(columns: (auto, 1fr), column-gutter: 0.6em, row-gutter: par.spacing, ..cells.flatten())
}

// Every chapter of the book starts a page.
#let new-chapter() = context if query(<whole-book>).len() > 0 { pagebreak(weak: true) }

// The title page of a part. In the contents, `notes` tells it from a chapter by its supplement.
#let part(number, body) = {
  pagebreak(weak: true)
  v(30%)
  heading(level: 1, supplement: [part], {
    if number != none { text(fill: quiet, weight: "regular", number + "\u{2002}") }
    body
  })
  pagebreak(weak: true)
}

#let definitions(..items) = terms(tight: false, hanging-indent: 1.5em, ..items)

#let side-by-side(widths, ..cells) = block(above: 1.1em, below: 1.1em, {
  // A long name in code would run into the next cell, so a line may break between empty boxes inside it.
  show raw: code => { show regex("[._(,/=]"): mark => mark + box() + box(); code }
  grid(columns: widths, column-gutter: 1.3em, ..cells)
})

// Code and lists in a figure start at the left, like any other. With `sticky`, the caption below stays with them.
#let figure-blocks(sticky: false, body) = block(width: 100%, sticky: sticky, {
  show raw.where(block: true): set align(left)
  show list: set align(left)
  show enum: set align(left)
  body
  // Without this, words alone make no paragraph, and are taken for a picture that lacks alt text.
  parbreak()
})

#let aligned(side, body) = align(side, block({ set par(justify: false); body }))
#let notice(words) = block(above: 0.6em, width: 100%, align(right, par(text(size: 0.75em, style: "italic", fill: quiet, words))))

// Code is set smaller, within reason, if that keeps its longest line of so many characters whole.
#let fit-lines(longest, smallest, body) = layout(room => {
  let needed = (longest + 1) * measure(raw("0")).width
  set text(size: calc.max(smallest, calc.min(0.95, (room.width - 14pt) / needed)) * 1em)
  set par(justify: false)
  // A word that is longer than the line may break anywhere.
  show regex("\\S{60,}"): word => word.text.clusters().join(sym.zws)
  body
})

#let listing(longest, numbered: false, code) = fit-lines(longest + if numbered { 4 } else { 0 }, 0.78, {
  show raw.line: line => if not numbered { line } else {
    box(width: 1.5em, align(right, text(fill: quiet, str(line.number)))) + h(0.9em) + line.body
  }
  code
})

#let cell-output(longest, kind, printed) = block(above: 0.7em, fit-lines(longest, 0.68, {
  set text(fill: if kind == "exception" { alert } else if kind == "warnings" { quiet } else { ink })
  set par(leading: 0.5em)
  let bar = 1pt + if kind == "exception" { alert } else { hairline }
  align(left, block(width: 100%, inset: (x: 7pt, y: 2pt), stroke: (left: bar), raw(printed)))
}))

#let algorithm(heading, title, body) = block(width: 100%, above: 1.3em, below: 1.3em, stroke: (y: 0.8pt + ink), inset: (bottom: 0.6em), {
  block(width: 100%, sticky: true, below: 0.7em, inset: (y: 0.5em), stroke: (bottom: 0.4pt + ink))[#strong(heading) #title]
  body
})

#let section(level, number, body) = heading(level: level, {
  if number != none { text(fill: quiet, weight: "regular", number + "\u{2002}") }
  body
})

// Scales down whatever is wider than the column or taller than the page.
#let fit-page(body) = layout(room => {
  let size = measure(body, width: room.width)
  let tallest = 0.84 * (page.height - top-margin - bottom-margin)
  if size.height <= tallest { body } else {
    scale(tallest / size.height * 100%, reflow: true, block(width: room.width, body))
  }
})

#let fit-width(room, body) = {
  let width = measure(body).width
  if width <= room { body } else { scale(room / width * 100%, reflow: true, box(width: width, body)) }
}

#let displayed(number, anchors, equation) = block(width: 100%, above: 0.95em, below: 1.05em, breakable: false, layout(room => {
  let tag = if number != none { text(fill: quiet, "(" + number + ")") }
  let side = if number != none { measure(tag).width + 0.8em.to-absolute() } else { 0pt }
  // The formula is centred on the column while there is room for that.
  let balance = calc.max(0pt, calc.min(side, room.width - side - measure(equation).width))
  anchors
  grid(
    columns: (balance, 1fr, side),
    align: (left, center + horizon, right + horizon),
    [], fit-width(room.width - side, equation), tag,
  )
}))

// Margin notes. Each one looks up all the notes of its page, so that they can keep clear of one another.
#let note-mark(number) = text(fill: accent, super(typographic: false, size: 0.7em, str(number)))

#let note-body(number, body) = block(width: note-share * page.width, {
  set text(size: 8.5pt, fill: quiet, style: "normal", weight: "regular")
  set par(justify: false, leading: 0.5em, spacing: 0.8em, hanging-indent: 0pt)
  set align(left)
  if number != none [#note-mark(number)~]
  body
})

#let note-tops(notes) = {
  let tops = ()
  let floor = top-margin
  for note in notes {
    tops.push(calc.max(floor, note.location().position().y - 6pt))
    floor = tops.last() + note.value + 8pt
  }
  let ceiling = page.height - bottom-margin
  for index in range(notes.len()).rev() {
    tops.at(index) = calc.min(tops.at(index), ceiling - notes.at(index).value)
    ceiling = tops.at(index) - 8pt
  }
  assert(tops.at(0, default: top-margin) >= top-margin / 2, message: "the margin notes of one page are taller than the page")
  tops
}

// The notes of this page, and the current one's place among them. Searching outwards spares asking every note for its page.
#let neighbours(this-page) = {
  let all = query(<margin-note>)
  let after = counter(<margin-note>).get().first()
  let is-here(index) = index >= 0 and index < all.len() and all.at(index).location().page() == this-page
  let (first, end) = (after, after)
  while is-here(first - 1) { first -= 1 }
  while is-here(end) { end += 1 }
  (all.slice(first, end), after - 1 - first)
}

#let in-margin(number, formulas, body) = context {
  let content = note-body(number, body)
  let height = measure(content).height
  let is-wide = formulas.any(formula => measure(text(size: 8.5pt, formula)).width > 1.15 * note-share * page.width)
  // A long or wide note reads better at the foot of the page, where it may also run on.
  if is-wide or height > 0.3 * page.height {
    footnote(numbering: _ => if number == none { "∗" } else { str(number) }, body)
  } else {
    if number != none { note-mark(number) }
    box(width: 0pt, {
      [#metadata(height)<margin-note>]
      context {
        let at = here().position()
        let (notes, index) = neighbours(at.page)
        let top = note-tops(notes).at(index, default: at.y)
        place(dx: (left-share + column-share + gap-share) * page.width - at.x, dy: top - at.y, block(height: height + 1pt, content))
      }
    })
  }
}

#let note(number, formulas: (), body) = sym.wj + in-margin(number, formulas, body)
#let margin-block(number: none, formulas: (), body) = block(height: 0pt, below: 0pt, sticky: true, {
  move(dy: 6pt, in-margin(none, formulas, [#if number != none [#note-mark(number)~]#body]))
})

#let exhibit(kind, title, breakable: false, anchors, caption, body) = {
  show figure: set block(breakable: breakable)
  show figure.caption: set text(size: 0.88em)
  show figure.caption: set par(leading: 0.52em)
  show figure.caption: it => block(sticky: kind == table, align(left, it.body))
  set figure.caption(position: if kind == table { top } else { bottom })
  let caption = if title != none [#strong(title + ".") #caption] else if caption != [] { caption }
  let whole = figure(kind: kind, numbering: none, outlined: false, gap: 0.9em, caption: caption, anchors + body)
  block(width: 100%, above: 1.5em, below: 1.6em, whole)
}

#let readouts(..entries) = block(above: 0.3em, {
  set text(size: 0.85em)
  set par(justify: false)
  entries.pos().map(((name, value)) => box[#text(fill: quiet, name)#h(0.45em)#value]).join([#h(1.3em) ])
})

#let data-table(alignments, terse: false, compact: false, head, ..cells) = {
  let made(size) = {
    set par(justify: false, leading: 0.45em)
    set text(size: size, hyphenate: false)
    table(
      columns: if compact { (auto, 6fr, 1.9fr, 1.9fr) } else { alignments.len() },
      align: (x, y) => alignments.at(x) + if y == 0 and head.len() > 0 { bottom } else { top },
      inset: (x: 0.6em, y: 0.42em),
      stroke: (x, y) => if compact and y > 1 { (top: 0.3pt + hairline) },
      table.hline(stroke: 0.8pt + ink),
      ..if head.len() > 0 { (table.header(..head, table.hline(stroke: 0.4pt + ink)),) },
      ..cells,
      table.hline(stroke: 0.8pt + ink),
    )
  }
  // The checks also take the margin.
  if compact { return pad(right: -(gap-share + note-share) / column-share * 100%, made(0.72em)) }
  if not terse { return made(0.92em) }
  // Numbers cannot wrap, so a table too wide even with its heads wrapped is set in smaller type.
  layout(room => {
    let body = table(columns: alignments.len(), inset: (x: 0.6em), ..cells)
    let width = measure(text(size: 0.92em, body)).width
    made(0.92em * calc.min(1, 0.97 * room.width / width))
  })
}

// A table from a cell is set smaller rather than wrapped, within reason.
#let data-frame(..parts) = layout(room => {
  let width = measure(data-table(..parts)).width
  text(size: calc.max(0.66, calc.min(0.92, 0.99 * room.width / width)) * 1em, data-table(..parts))
})

#let boxed(kind, heading, title, body) = {
  let colour = if kind in ("exercise", "note", "tip") { accent } else if kind in ("warning", "important", "caution") { alert } else { hairline }
  let is-proof = kind == "proof"
  block(
    width: 100%,
    above: 1.3em,
    below: 1.3em,
    stroke: if not is-proof { (left: 1.5pt + colour) },
    inset: if is-proof { 0pt } else { (left: 9pt, y: 2pt) },
    {
      block(sticky: true, below: 0.75em, {
        if kind == "details" { strong(title) } else [#if is-proof { emph(heading) } else { strong(heading) } #title]
      })
      body
      if is-proof [#h(1fr)∎]
    },
  )
}

#let see-solution(id, heading, page-word) = block(above: 0.8em, context {
  set text(size: 0.88em, style: "italic")
  link(label(id))[#heading, #page-word #counter(page).at(label(id)).first()]
})

#let notes(
  book: "", chapter: none, authors: (), date: none, language: "en", region: none, paper: "a4", lecture: none,
  fonts: (), contents: "", body,
) = {
  set document(title: if chapter == none { book } else { chapter }, author: authors)
  set text(font: ("Libertinus Serif", ..fonts, "New Computer Modern Math"), size: 10.5pt, fill: ink, lang: language, region: region)
  set par(justify: true, leading: 0.6em, spacing: 1.05em)
  set page(
    paper: paper,
    margin: (left: left-share * 100%, right: (1 - left-share - column-share) * 100%, top: top-margin, bottom: bottom-margin),
    numbering: "1",
    footer: context {
      set text(size: 8.5pt, fill: quiet)
      place(dx: 0pt, block(width: (column-share + gap-share + note-share) * page.width)[#smallcaps(book)#h(1fr)#counter(page).display()])
    },
  )
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show link: set text(fill: accent)
  show <line-number>: set text(fill: quiet)
  show raw.where(block: true): it => block(width: 100%, fill: wash, inset: 7pt, radius: 2pt, { set par(justify: false); it })
  show quote.where(block: true): it => block(inset: (left: 9pt, y: 2pt), stroke: (left: 1pt + hairline), it.body)
  show heading: set text(size: 10.5pt, hyphenate: false)
  show heading: set par(justify: false)
  show heading: set block(above: 1.7em, below: 0.85em)
  show heading.where(level: 1): set text(size: 22pt, weight: "regular")
  show heading.where(level: 1): set block(above: 0.9em, below: 0.9em)
  show heading.where(level: 2): set text(size: 13.5pt)
  show heading.where(level: 3): set text(size: 11.5pt)
  show outline.entry.where(level: 1): set block(above: 1.3em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  show outline.entry.where(level: 1): it => if it.element.supplement != [part] { it } else {
    block(above: 2em, sticky: true, link(it.element.location(), text(fill: ink, size: 1.15em, weight: "regular", smallcaps(it.body()))))
  }

  let credits = (..if authors.len() > 0 { (authors.join(", "),) }, date, if lecture != none { link(lecture.url, lecture.title) })
  let credits = credits.filter(credit => credit != none).join[ · ]
  if chapter == none {
    [#metadata(none)<whole-book>]
    v(12%)
    block(below: 1.6em, { set par(justify: false); show title: set text(size: 30pt, weight: "regular", hyphenate: false); title(book) })
    if credits != none { block(text(fill: quiet, size: 11.5pt, credits)) }
    v(2.5em)
    block(sticky: true, text(fill: quiet, tracking: 0.05em, smallcaps(contents)))
    outline(title: none, depth: 2, indent: 1.2em)
  } else {
    block(text(fill: quiet)[#text(tracking: 0.05em, smallcaps(book))#if credits != none [ \ #credits]])
  }
  body
}
