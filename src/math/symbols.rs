//! The commands that stand for one character, and each character's class.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;

use super::tree::Class;

/// Each list alternates names and characters. A typed character takes the class of the first list that has it.
const LISTS: [(Class, &str); 8] = [
    (Class::Ordinary, ORDINARY),
    (Class::Operator, LARGE),
    (Class::Relation, RELATIONS),
    (Class::Binary, BINARY),
    (
        Class::Open,
        r"{ { lbrace { lbrack [ langle ⟨ lceil ⌈ lfloor ⌊ lvert | lVert ‖ llbracket ⟦ lgroup ⟮ ulcorner ⌜ llcorner ⌞
        lmoustache ⎰",
    ),
    (
        Class::Close,
        r"} } rbrace } rbrack ] rangle ⟩ rceil ⌉ rfloor ⌋ rvert | rVert ‖ rrbracket ⟧ rgroup ⟯ urcorner ⌝ lrcorner ⌟
        rmoustache ⎱",
    ),
    (Class::Punctuation, "ldotp . cdotp ·"),
    (Class::Inner, "ldots … mathellipsis … cdots ⋯ ddots ⋱ iddots ⋰"),
];

const ORDINARY: &str = r"
    alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ varkappa ϰ
    lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ phi ϕ varphi φ
    chi χ psi ψ omega ω digamma ϝ Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
    varGamma 𝛤 varDelta 𝛥 varTheta 𝛩 varLambda 𝛬 varXi 𝛯 varPi 𝛱 varSigma 𝛴 varUpsilon 𝛶 varPhi 𝛷 varPsi 𝛹 varOmega 𝛺
    aleph ℵ beth ℶ gimel ℷ daleth ℸ hbar ℏ hslash ℏ ell ℓ wp ℘ Re ℜ Im ℑ imath 𝚤 jmath 𝚥 eth ð mho ℧ Finv Ⅎ Game ⅁
    partial ∂ nabla ∇ infty ∞ emptyset ∅ varnothing ⌀ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬ top ⊤ bot ⊥ complement ∁
    prime ′ backprime ‵ angle ∠ measuredangle ∡ sphericalangle ∢ surd √ triangle △ triangledown ▿ blacktriangle ▴
    blacktriangledown ▾ square □ Box □ blacksquare ■ Diamond ◇ lozenge ◊ blacklozenge ⧫ bigstar ★ checkmark ✓ maltese ✠
    clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ flat ♭ natural ♮ sharp ♯ vdots ⋮ vert | Vert ‖ | ‖ backslash \
    # # $ $ % % & & _ _ S § P ¶ dag † ddag ‡ pounds £ euro € yen ¥ copyright © circledR ®
    circledS Ⓢ diagup ⟋ diagdown ⟍ mathsterling £";

const LARGE: &str = "
    sum ∑ prod ∏ coprod ∐ bigcup ⋃ bigcap ⋂ bigsqcup ⨆ bigsqcap ⨅ biguplus ⨄ bigvee ⋁ bigwedge ⋀ bigoplus ⨁ bigotimes ⨂
    bigodot ⨀ bigtimes ⨉ int ∫ iint ∬ iiint ∭ iiiint ⨌ oint ∮ oiint ∯ oiiint ∰ fint ⨏";

const BINARY: &str = "
    pm ± mp ∓ times × div ÷ cdot ⋅ centerdot · ast ∗ star ⋆ circ ∘ bullet ∙ diamond ⋄ cap ∩ cup ∪ uplus ⊎ sqcap ⊓ sqcup ⊔
    vee ∨ lor ∨ wedge ∧ land ∧ setminus ∖ smallsetminus ∖ wr ≀ oplus ⊕ ominus ⊖ otimes ⊗ oslash ⊘ odot ⊙ bigcirc ◯
    dagger † ddagger ‡ amalg ⨿ bigtriangleup △ bigtriangledown ▽ triangleleft ◃ triangleright ▹ lhd ⊲ rhd ⊳ unlhd ⊴
    unrhd ⊵ boxplus ⊞ boxminus ⊟ boxtimes ⊠ boxdot ⊡ circledast ⊛ circledcirc ⊚ circleddash ⊝ dotplus ∔ ltimes ⋉ rtimes ⋊
    leftthreetimes ⋋ rightthreetimes ⋌ curlyvee ⋎ curlywedge ⋏ barwedge ⊼ veebar ⊻ Cap ⋒ Cup ⋓ intercal ⊺
    divideontimes ⋇ lessdot ⋖ gtrdot ⋗ doublebarwedge ⩞ doublecap ⋒ doublecup ⋓";

const RELATIONS: &str = "
    lt < gt > le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ leqq ≦ geqq ≧ leqslant ⩽ geqslant ⩾ ll ≪ gg ≫ lll ⋘ ggg ⋙ lesssim ≲ gtrsim ≳
    lessapprox ⪅ gtrapprox ⪆ lessgtr ≶ gtrless ≷ lesseqgtr ⋚ gtreqless ⋛ lneq ⪇ gneq ⪈ lneqq ≨ gneqq ≩ nless ≮ ngtr ≯
    nleq ≰ ngeq ≱ equiv ≡ nequiv ≢ sim ∼ nsim ≁ simeq ≃ backsim ∽ eqsim ≂ approx ≈ napprox ≉ approxeq ≊ cong ≅ ncong ≇
    asymp ≍ doteq ≐ doteqdot ≑ triangleq ≜ circeq ≗ eqcirc ≖ bumpeq ≏ risingdotseq ≓ fallingdotseq ≒ coloneqq ≔ coloneq ≔
    eqqcolon ≕ Coloneqq ⩴ eqdef ≝ questeq ≟ propto ∝ varpropto ∝ prec ≺ succ ≻ preceq ⪯ succeq ⪰ preccurlyeq ≼
    succcurlyeq ≽ precsim ≾ succsim ≿ nprec ⊀ nsucc ⊁ npreceq ⋠ nsucceq ⋡ in ∈ notin ∉ ni ∋ owns ∋ notni ∌ subset ⊂
    supset ⊃ subseteq ⊆ supseteq ⊇ subseteqq ⫅ supseteqq ⫆ subsetneq ⊊ supsetneq ⊋ subsetneqq ⫋ supsetneqq ⫌ nsubset ⊄
    nsupset ⊅ nsubseteq ⊈ nsupseteq ⊉ Subset ⋐ Supset ⋑ sqsubset ⊏ sqsupset ⊐ sqsubseteq ⊑ sqsupseteq ⊒ mid ∣ nmid ∤
    parallel ∥ nparallel ∦ perp ⟂ Perp ⫫ vdash ⊢ dashv ⊣ models ⊧ vDash ⊨ Vdash ⊩ nvdash ⊬ nvDash ⊭ smile ⌣ frown ⌢
    bowtie ⋈ Join ⋈ pitchfork ⋔ between ≬ therefore ∴ because ∵ vartriangleleft ⊲ vartriangleright ⊳ trianglelefteq ⊴
    trianglerighteq ⊵ ntriangleleft ⋪ ntriangleright ⋫ blacktriangleleft ◀ blacktriangleright ▶ multimap ⊸
    to → rightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ longrightarrow ⟶
    longleftarrow ⟵ longleftrightarrow ⟷ Longrightarrow ⟹ Longleftarrow ⟸ Longleftrightarrow ⟺ mapsto ↦ longmapsto ⟼
    mapsfrom ↤ uparrow ↑ downarrow ↓ updownarrow ↕ Uparrow ⇑ Downarrow ⇓ Updownarrow ⇕ nearrow ↗ searrow ↘ swarrow ↙
    nwarrow ↖ hookrightarrow ↪ hookleftarrow ↩ twoheadrightarrow ↠ twoheadleftarrow ↞ rightarrowtail ↣ leftarrowtail ↢
    rightharpoonup ⇀ rightharpoondown ⇁ leftharpoonup ↼ leftharpoondown ↽ rightleftharpoons ⇌ leftrightharpoons ⇋
    upharpoonright ↾ restriction ↾ upharpoonleft ↿ downharpoonright ⇂ downharpoonleft ⇃ rightrightarrows ⇉
    leftleftarrows ⇇ rightleftarrows ⇄ leftrightarrows ⇆ upuparrows ⇈ downdownarrows ⇊ rightsquigarrow ⇝ leadsto ⇝
    leftrightsquigarrow ↭ dashrightarrow ⇢ dashleftarrow ⇠ curvearrowright ↷ curvearrowleft ↶ circlearrowright ↻
    circlearrowleft ↺ Rrightarrow ⇛ Lleftarrow ⇚ nrightarrow ↛ nleftarrow ↚ nleftrightarrow ↮ nRightarrow ⇏ nLeftarrow ⇍
    nLeftrightarrow ⇎ looparrowleft ↫ looparrowright ↬ Lsh ↰ Rsh ↱ lnsim ⋦ gnsim ⋧ lnapprox ⪉ gnapprox ⪊ precnsim ⋨
    succnsim ⋩ precapprox ⪷ succapprox ⪸ precnapprox ⪹ succnapprox ⪺ precneqq ⪵ succneqq ⪶ curlyeqprec ⋞ curlyeqsucc ⋟
    ntrianglelefteq ⋬ ntrianglerighteq ⋭ nVdash ⊮ nVDash ⊯ Vvdash ⊪ vartriangle △ eqslantless ⪕ eqslantgtr ⪖ lesseqqgtr ⪋
    gtreqqless ⪌ llless ⋘ gggtr ⋙ backsimeq ⋍ backepsilon ϶ Bumpeq ≎ Doteq ≑ smallsmile ⌣ smallfrown ⌢ thicksim ∼
    thickapprox ≈ shortmid ∣ nshortmid ∤ shortparallel ∥ nshortparallel ∦ lvertneqq ≨ gvertneqq ≩
    varsubsetneq ⊊ varsupsetneq ⊋ varsubsetneqq ⫋ varsupsetneqq ⫌";

/// Relations, each followed by its negation.
const NEGATIONS: &str = "=≠<≮>≯≤≰≥≱≡≢∼≁≃≄≈≉≅≇≍≭≺⊀≻⊁∈∉∋∌⊂⊄⊃⊅⊆⊈⊇⊉⊑⋢⊒⋣∣∤∥∦⊢⊬⊨⊭⊧⊭→↛←↚↔↮⇒⇏⇐⇍⇔⇎∃∄";

/// Every name, in a fixed order, with its class and character.
pub fn all() -> impl Iterator<Item = (&'static str, Class, char)> {
    LISTS.into_iter().flat_map(|(class, list)| {
        list.split_whitespace()
            .tuples()
            .filter_map(move |(name, c): (&str, &str)| Some((name, class, c.chars().next()?)))
    })
}

/// The class of a typed character, and the character that is drawn for it.
pub fn typed(c: char) -> (Class, char) {
    static CLASSES: LazyLock<HashMap<char, Class>> =
        LazyLock::new(|| all().unique_by(|&(.., c)| c).map(|(_, class, c)| (c, class)).collect());
    match c {
        '-' | '−' => (Class::Binary, '−'),
        '*' => (Class::Binary, '∗'),
        '·' => (Class::Binary, '⋅'),
        '+' => (Class::Binary, c),
        '=' | ':' => (Class::Relation, c),
        '(' => (Class::Open, c),
        ')' | '!' | '?' => (Class::Close, c),
        ',' | ';' => (Class::Punctuation, c),
        '.' => (Class::Ordinary, c),
        'µ' => (Class::Ordinary, 'μ'),
        _ => (CLASSES.get(&c).copied().unwrap_or(Class::Ordinary), c),
    }
}

pub fn negated(c: char) -> Option<char> {
    NEGATIONS.chars().tuples().find(|&(plain, _)| plain == c).map(|(_, negated)| negated)
}

/// The character that stretches when `c` follows `\left` or `\big`.
pub fn as_delimiter(c: char) -> Option<char> {
    match c {
        '<' => Some('⟨'),
        '>' => Some('⟩'),
        '∣' => Some('|'),
        '∥' => Some('‖'),
        _ => r"()[]{}⟨⟩⌈⌉⌊⌋⟦⟧⟮⟯⎰⎱|‖/\↑↓↕⇑⇓⇕".contains(c).then_some(c),
    }
}

pub fn is_integral(c: char) -> bool {
    "∫∬∭⨌∮∯∰⨏".contains(c)
}
