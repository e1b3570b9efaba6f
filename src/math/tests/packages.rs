//! Each expected formula is what the package's manual says that the command stands for.

use super::*;

#[test]
fn physics_and_braket_set_what_their_manuals_show() {
    for (command, meaning) in [
        (r"\braket{a}{b}", r"\left\langle a\middle|b\right\rangle"),
        (r"\braket{a|b}{c}", r"\mathinner{\langle a|b\rangle}{c}"),
        (r"\ket*{a}\bra*{b}", r"\ket{a}\bra{b}"),
        (r"\Braket{a|H|b}", r"\left\langle a\,\middle|\,H\,\middle|\,b\right\rangle"),
        (r"\Set{x|x>|y|}", r"\left\{\:x\;\middle|\;x>|y|\:\right\}"),
        (r"\abs{x}", r"\left|x\right|"),
        (r"e^\abs{x}y", r"e^{\left|x\right|}y"),
        (r"\abs*{x}", r"\lvert x\rvert"),
        (r"\norm\Big{x}", r"\Bigl\|x\Bigr\|"),
        (r"\qty(f(x))", r"\left(f(x)\right)"),
        (r"\qty[x]\qty{y}\qty|z|", r"\left[x\right]\left\{y\right\}\left|z\right|"),
        (r"\comm{A}{B}", r"\left[A,B\right]"),
        (r"\dv{x}", r"\frac{\mathrm d}{\mathrm dx}"),
        (r"\dv[2]{f}{x}{y}", r"\frac{\mathrm d^2f}{\mathrm dx^2}{y}"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2f}{\partial x\partial y}"),
        (r"\pdv*{f}{x}", r"\left.\partial f\middle/\partial x\right."),
        (r"\pdv[n]{f}{x}", r"\frac{\partial^nf}{\partial x^n}"),
        (r"\dd[3]{x}", r"\mathinner{\mathrm d^3x}"),
        (r"\expval{A}{\psi}", r"\left\langle\psi\middle|A\middle|\psi\right\rangle"),
        (r"\mqty(a&b\\c&d)", r"\begin{pmatrix}a&b\\c&d\end{pmatrix}"),
        (r"\div\vb{E}", r"\bm\nabla\bm\cdot\mathbf E"),
        (r"\div E+\div{B}", r"\divergence E+\divergence{B}"),
        (r"\bra{a}\ket{b}", r"\braket{a|b}"),
        (r"\sin[2](x)", r"\sin^2(x)"),
    ] {
        assert_same(command, meaning);
    }
    assert_eq!(text(r"a \div b \mid \div n \xrightarrow{\div n} c").matches('÷').count(), 3);
    assert_eq!(text(r"6 \div (2) + \cos[t](x)"), "6 ÷ (2) + cos[t](x)");
}

#[test]
fn siunitx_sets_numbers_and_units() {
    for (latex, expected) in [
        (r"\num{12345.67891}", "12 345.678 91"),
        (r"\num{1234}, \num{.5}, \num{1,5}", "1234, 0.5, 1.5"),
        (r"\num{-1.2e-03}, \num{e5}", "−1.2 × 10^(−3), 10^5"),
        (r"\num{1.23(4)}", "1.23(4)"),
        (r"\SI{1.2 +- 0.3}{\kilo\gram}", "(1.2 ± 0.3) kg"),
        (r"\qty{9.81}{\metre\per\second\squared}", "9.81 m s^(−2)"),
        (r"\SI{9.81}{kg.m/s^2}", "9.81 kg m/s^2"),
        (r"\si{\km/\hour}, \si{\m^2\s^{-1}}, \si{\micro m}", "km/h, m^2 s^(−1), μm"),
        (r"\si[per-mode=symbol]{\joule\per\mole\per\kelvin}", "J/(mol K)"),
        (r"\unit{\per\square\cm\N\tothe{3}}", "cm^(−2) N^3"),
        (r"\SI{20}{\celsius}, \SI{30}{\degree}, \ang{1;2;3}", "20 °C, 30°, 1°2′3″"),
        (r"\DeclareSIUnit\kms{\km\per\s} \SIrange{1}{2}{\kms}", "1 km s^(−1) to 2 km s^(−1)"),
        (r"\text{at \SI{«-12345»}{\ohm}}", "at −12345 Ω"),
    ] {
        assert_eq!(text(latex), expected.replace('″', "′′"), "{latex}");
    }
    assert_eq!(parsed(r"\SI{«5»}{m}", false).values(), [0]);
}

#[test]
fn definitions_mean_what_they_do_in_latex() {
    let floor = r"\DeclarePairedDelimiter\floor{\lfloor}{\rfloor}";
    let inner = r"\DeclarePairedDelimiterX\inner[2]{\langle}{\rangle}{#1\delimsize\vert#2}";
    for (latex, meaning) in [
        (&format!(r"{floor}\floor{{x}}")[..], r"\lfloor x\rfloor"),
        (&format!(r"{floor}\floor*{{x}}"), r"\left\lfloor x\right\rfloor"),
        (&format!(r"{floor}\floor[\Big]{{x}}"), r"\Bigl\lfloor x\Bigr\rfloor"),
        (&format!(r"{inner}\inner*ab"), r"\left\langle a\middle|b\right\rangle"),
        (r"\let\old\sqrt \renewcommand{\sqrt}[1]{\old{#1+1}} \sqrt x", r"\sqrt{x+1}"),
        (r"\let\temp\phi \let\phi=\varphi \let\varphi\temp \phi\varphi", r"\varphi\phi"),
        (r"\def\a{1}\let\b\a\def\a{2}\b\a", "12"),
        (r"\def\pair(#1,#2){#2-#1}\pair(a,{b,c})", "{b,c}-a"),
        (r"\definecolor{sea}{RGB}{0,128,255}\color{sea}x", r"\color[HTML]{0080ff}x"),
        (r"\color{red!20}x", r"\color[HTML]{ffcccc}x"),
    ] {
        assert_same(latex, meaning);
    }
}

#[test]
fn an_authors_macro_wins_over_a_package() {
    for definer in ["newcommand", "renewcommand", "providecommand"] {
        assert_eq!(text(&format!(r"\{definer}{{\abs}}[1]{{a#1}}\{definer}{{\SI}}{{b}}\abs1\SI")), "a1b");
    }
    assert_eq!(text(r"\newcommand{\let}{L}\newcommand{\Large}{M}\let\Large"), "LM");
    assert_same(r"\def\dd{?}\def\abs{?}\def\m{?}\dv{x}\vqty{y}\si{\m}", r"\dv{x}\vqty{y}\si{\m}");
}

#[test]
fn an_option_is_never_printed() {
    for (latex, expected) in [
        (r"\cfrac[l]{1}{2}", "1/2"),
        (r"\smash[b]{y}", "y"),
        (r"\begin{aligned}[c]a\end{aligned}", "a"),
        (r"\begin{array}[t]{c}a\\ [2pt] b\end{array}", "a; b"),
        (r"\stackrel[b]{a}{=}", "=^a_b"),
        (r"\underbracket[1pt][2pt]{x}_n", "x_n"),
        (r"a\hskip 1em plus 1fill minus 2pt b", "a b"),
        (r"\text{\ensuremath{\alpha^2} \(\beta\)}", "α^2 β"),
        (r"\begin{array}{r@{.}l*{2}{c}}3&14&a&b\end{array}", "3.14, a, b"),
    ] {
        assert_eq!(text(latex), expected, "{latex}");
    }
    assert_same(r"\genfrac(){0pt}{}nk", r"\genfrac{(}{)}{0em}{}{n}{k}");
    assert_eq!(text(r"\mathchoice abcd_{\mathchoice abcd}"), "b_c");
}

#[test]
fn sizes_are_absolute() {
    let mathml = parsed(r"\Large a{\small b}", false).mathml();
    assert!(mathml.contains("font-size:1.44em") && mathml.contains("font-size:0.625em"), "{mathml}");
}

#[test]
fn words_in_a_script_are_wrapped_for_firefox() {
    assert!(parsed(r"x_{\text{steep}}", false).mathml().contains("<mrow><mtext>steep</mtext></mrow></msub>"));
}

#[test]
fn the_longest_formulas_fit_in_a_pdf() {
    let words = format!(r"\text{{{}}}", "a ".repeat(MAX_BYTES / 2 - 4));
    assert_typst_accepts(&[parsed(&"1".repeat(MAX_BYTES), true), parsed(&words, true)]);
}
