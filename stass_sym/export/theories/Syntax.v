(** Terms and formulas as data, their meaning, and theorems about them.

    A [theorem] carries its proof, so any function that returns one is sound. The other files define
    such functions, and [Checker] chains their results. *)

From Coq Require Export Bool List Lra.
From Stass Require Export Vocabulary.
Export ListNotations.

Inductive relation := Lt | Le | Eq | Ne | Ge | Gt.

(** [Hold] is the identity, but algebra does not look into it. *)
Inductive unary :=
  Neg | Pow (k : positive) | Root (q : positive) | Abs | Ln | Exp | Sin | Cos | Asin | Acos | Atan | Hold.

(** a + b + c is [Add (AddOn a b) c], so that rewriting a + b leaves it alone. *)
Inductive binary := Add | AddOn | Mul | MulOn | Div | Min | Max | XLogY | Power.

Inductive term :=
| Var (x : positive)
| Num (z : Z)
| Pi
| Op1 (f : unary) (a : term)
| Op2 (g : binary) (a b : term)
| If (r : relation) (a b yes no : term).

Inductive formula :=
| Cmp (r : relation) (a b : term)
| Same (a b : term)
| Differ (a b : term)
| Whole (a : term)
| And (p q : formula)
| Or (p q : formula)
| Top
| Bottom.

Declare Scope syntax_scope.
Delimit Scope syntax_scope with S.
Bind Scope syntax_scope with term formula.
Notation "0" := (Num 0) : syntax_scope.
Notation "1" := (Num 1) : syntax_scope.
Notation "2" := (Num 2) : syntax_scope.
Notation "- a" := (Op1 Neg a) : syntax_scope.
Notation "a ^ k" := (Op1 (Pow k) a) : syntax_scope.
Notation "a + b" := (Op2 Add a b) : syntax_scope.
Notation "a - b" := (Op2 Add a (Op1 Neg b)) : syntax_scope.
Notation "a * b" := (Op2 Mul a b) : syntax_scope.
Notation "a / b" := (Op2 Div a b) : syntax_scope.
Notation "a < b" := (Cmp Lt a b) : syntax_scope.
Notation "a <= b" := (Cmp Le a b) : syntax_scope.
Notation "a = b" := (Cmp Eq a b) : syntax_scope.
Notation "a <> b" := (Cmp Ne a b) : syntax_scope.
Notation "a >= b" := (Cmp Ge a b) : syntax_scope.
Notation "a > b" := (Cmp Gt a b) : syntax_scope.
Notation "p /\ q" := (And p q) : syntax_scope.
Notation "p \/ q" := (Or p q) : syntax_scope.

(** * Meaning *)

Definition compare r : R -> R -> Prop :=
  match r with Lt => Rlt | Le => Rle | Eq => eq | Ne => fun x y => x <> y | Ge => Rge | Gt => Rgt end.

Definition opposite r := match r with Lt => Ge | Le => Gt | Eq => Ne | Ne => Eq | Ge => Lt | Gt => Le end.

Definition choose r (x y yes no : R) :=
  match r with
  | Lt => if Rlt_dec x y then yes else no
  | Le => if Rle_dec x y then yes else no
  | Eq => if Req_EM_T x y then yes else no
  | Ne => if Req_EM_T x y then no else yes
  | Ge => if Rge_dec x y then yes else no
  | Gt => if Rgt_dec x y then yes else no
  end.

Definition root q x := if Pos.eqb q 2 then sqrt x else power x (1 / IZR (Zpos q)).

Definition apply1 f x :=
  match f with
  | Neg => - x | Pow k => x ^ Pos.to_nat k | Root q => root q x | Abs => Rabs x | Ln => ln x | Exp => exp x
  | Sin => sin x | Cos => cos x | Asin => asin x | Acos => acos x | Atan => atan x | Hold => x
  end.

Definition apply2 g x y :=
  match g with
  | Add | AddOn => x + y | Mul | MulOn => x * y | Div => x / y
  | Min => Rmin x y | Max => Rmax x y | XLogY => xlogy x y | Power => power x y
  end.

Fixpoint value (env : positive -> R) t :=
  match t with
  | Var x => env x
  | Num z => IZR z
  | Pi => PI
  | Op1 f a => apply1 f (value env a)
  | Op2 g a b => apply2 g (value env a) (value env b)
  | If r a b yes no => choose r (value env a) (value env b) (value env yes) (value env no)
  end.

Fixpoint holds env p :=
  match p with
  | Cmp r a b => compare r (value env a) (value env b)
  | Same a b => same_sign (value env a) (value env b)
  | Differ a b => ~ same_sign (value env a) (value env b)
  | Whole a => whole (value env a)
  | And p q => holds env p /\ holds env q
  | Or p q => holds env p \/ holds env q
  | Top => True
  | Bottom => False
  end.

Ltac meaning := cbn [holds value compare opposite apply1 apply2] in *.

Lemma either r x y : compare r x y \/ compare (opposite r) x y.
Proof. destruct r; meaning; lra. Qed.

Lemma not_both r x y : compare r x y -> ~ compare (opposite r) x y.
Proof. destruct r; meaning; lra. Qed.

Lemma choose_yes r x y a b : compare r x y -> choose r x y a b = a.
Proof. destruct r; simpl; destruct (_ x y); tauto. Qed.

Lemma choose_no r x y a b : compare (opposite r) x y -> choose r x y a b = b.
Proof. destruct r; simpl; destruct (_ x y); lra. Qed.

Definition all := fold_right And Top.

(** * Theorems *)

Definition entails p q := forall env, holds env p -> holds env q.

Record theorem := { premise : formula; conclusion : formula; truth : entails premise conclusion }.

Definition law {p q} (H : entails p q) := Build_theorem p q H.

(** What a function returns when its test fails. It is true, and of no use. *)
Definition nothing := @law Bottom Bottom (fun _ H => H).

Definition provided {p q} (test : bool) : (test = true -> entails p q) -> theorem :=
  if test as b return (b = true -> entails p q) -> theorem
  then fun H => law (H eq_refl) else fun _ => nothing.

(** * Equality *)

Scheme Equality for relation.
Scheme Equality for binary.

Definition unary_beq f g :=
  match f, g with
  | Pow j, Pow k | Root j, Root k => Pos.eqb j k
  | Neg, Neg | Abs, Abs | Ln, Ln | Exp, Exp | Sin, Sin | Cos, Cos
  | Asin, Asin | Acos, Acos | Atan, Atan | Hold, Hold => true
  | _, _ => false
  end.

(** Unlike [&&] and [||], these do not evaluate their second argument in vain. *)
Notation "a &&& b" := (if a then b else false) (at level 40, left associativity).
Notation "a ||| b" := (if a then true else b) (at level 50, left associativity).

Ltac booleans :=
  repeat match goal with H : (_ &&& _) = true |- _ => apply andb_prop in H; destruct H end.

Fixpoint same_term s t :=
  match s, t with
  | Var x, Var y => Pos.eqb x y
  | Num x, Num y => Z.eqb x y
  | Pi, Pi => true
  | Op1 f a, Op1 g b => unary_beq f g &&& same_term a b
  | Op2 f a b, Op2 g c d => binary_beq f g &&& same_term b d &&& same_term a c
  | If r a b x y, If r' a' b' x' y' =>
      relation_beq r r' &&& same_term a a' &&& same_term b b' &&& same_term x x' &&& same_term y y'
  | _, _ => false
  end.

Lemma same_term_eq s : forall t, same_term s t = true -> s = t.
Proof.
  assert (forall f g, unary_beq f g = true -> f = g).
  { intros [] []; try easy; intro; f_equal; now apply Pos.eqb_eq. }
  induction s; intros []; try discriminate; simpl; intro; booleans; f_equal;
    auto using internal_relation_dec_bl, internal_binary_dec_bl, Peqb_true_eq.
  now apply Z.eqb_eq.
Qed.

Fixpoint same_formula p q :=
  match p, q with
  | Cmp r a b, Cmp s c d => relation_beq r s &&& same_term b d &&& same_term a c
  | Same a b, Same c d | Differ a b, Differ c d => same_term a c &&& same_term b d
  | Whole a, Whole b => same_term a b
  | And a b, And c d | Or a b, Or c d => same_formula a c &&& same_formula b d
  | Top, Top | Bottom, Bottom => true
  | _, _ => false
  end.

Lemma same_formula_eq p : forall q, same_formula p q = true -> p = q.
Proof.
  induction p; intros []; try discriminate; simpl; intro; booleans; f_equal;
    auto using internal_relation_dec_bl, same_term_eq.
Qed.

(** * Substitution *)

Fixpoint on_terms (f : term -> term) p :=
  match p with
  | Cmp r a b => Cmp r (f a) (f b)
  | Same a b => Same (f a) (f b)
  | Differ a b => Differ (f a) (f b)
  | Whole a => Whole (f a)
  | And p q => And (on_terms f p) (on_terms f q)
  | Or p q => Or (on_terms f p) (on_terms f q)
  | _ => p
  end.

Lemma holds_on_terms f env env' p :
  (forall t, value env (f t) = value env' t) -> holds env (on_terms f p) <-> holds env' p.
Proof. intro H. induction p; simpl; rewrite ?H; tauto. Qed.

Definition update {A} (env : positive -> A) x a y := if Pos.eqb x y then a else env y.

(** A substitution is a function from variables to terms, such as [update Var x t]. *)
Fixpoint substitute (s : positive -> term) t :=
  match t with
  | Var x => s x
  | Op1 f a => Op1 f (substitute s a)
  | Op2 g a b => Op2 g (substitute s a) (substitute s b)
  | If r a b x y => If r (substitute s a) (substitute s b) (substitute s x) (substitute s y)
  | _ => t
  end.

Lemma value_substitute s env env' :
  (forall x, value env (s x) = env' x) -> forall t, value env (substitute s t) = value env' t.
Proof. intros H t. induction t; simpl; congruence || auto. Qed.

Definition put x a := substitute (update Var x a).

Lemma value_put env x a t : value env (put x a t) = value (update env x (value env a)) t.
Proof. apply value_substitute. intro y. unfold update. now destruct (Pos.eqb x y). Qed.

Lemma holds_put env x a p : holds env (on_terms (put x a) p) <-> holds (update env x (value env a)) p.
Proof. apply holds_on_terms, value_put. Qed.

Fixpoint occurs x t :=
  match t with
  | Var y => Pos.eqb x y
  | Op1 _ a => occurs x a
  | Op2 _ a b => occurs x a ||| occurs x b
  | If _ a b c d => occurs x a ||| occurs x b ||| occurs x c ||| occurs x d
  | _ => false
  end.

Fixpoint occurs_in x p :=
  match p with
  | Cmp _ a b | Same a b | Differ a b => occurs x a ||| occurs x b
  | Whole a => occurs x a
  | And p q | Or p q => occurs_in x p ||| occurs_in x q
  | _ => false
  end.

Ltac absent := repeat match goal with H : (_ ||| _) = false |- _ => apply orb_false_elim in H; destruct H end.

Lemma value_fresh env x v t : occurs x t = false -> value (update env x v) t = value env t.
Proof. induction t; simpl; intro H; absent; [unfold update; now rewrite H | f_equal; auto ..]. Qed.

Lemma holds_fresh env x v p : occurs_in x p = false -> holds (update env x v) p <-> holds env p.
Proof. induction p; simpl; intro; absent; rewrite ?value_fresh by assumption; tauto. Qed.

(** * Rewriting

    The equations are a conjunction. Unless [deep], only arithmetic is looked into. *)

Fixpoint lookup equations t :=
  match equations with
  | (a = b /\ rest)%S => if same_term a t then Some b else lookup rest t
  | _ => None
  end.

Fixpoint rewritten (deep : bool) equations t :=
  let inside := rewritten deep equations in
  match lookup equations t, t with
  | Some new, _ => new
  | _, Op1 ((Neg | Pow _) as f) a => Op1 f (inside a)
  | _, Op2 ((Add | AddOn | Mul | MulOn | Div) as g) a b => Op2 g (inside a) (inside b)
  | _, Op1 f a => if deep then Op1 f (inside a) else t
  | _, Op2 g a b => if deep then Op2 g (inside a) (inside b) else t
  | _, If r a b x y => if deep then If r (inside a) (inside b) (inside x) (inside y) else t
  | _, _ => t
  end.

Lemma value_lookup env equations t new :
  holds env equations -> lookup equations t = Some new -> value env new = value env t.
Proof.
  induction equations as [| | | |p _ rest IH| | |]; try discriminate.
  destruct p as [[] a b| | | | | | |]; try discriminate. simpl. intros [E H].
  destruct (same_term a t) eqn:S; auto. apply same_term_eq in S. congruence.
Qed.

Lemma value_rewritten env deep equations :
  holds env equations -> forall t, value env (rewritten deep equations t) = value env t.
Proof.
  intros H t. induction t; cbn [rewritten];
    (destruct (lookup equations _) eqn:L; [now apply (value_lookup _ _ _ _ H) in L|]); auto;
    [destruct f | destruct g |]; destruct deep; cbn [value]; congruence.
Qed.
