(** Identities between rational functions. Whatever is not arithmetic counts as an unknown.

    Each difference is brought over its least common denominator, and Coq's ring normaliser must find
    the numerator to be 0. The factors of the denominator become premises: none may be 0. *)

From Coq Require Import Ring_polynom.
From Stass Require Import Syntax.

(** * Fractions: a numerator, and the factors of a denominator *)

Definition fraction := (term * list term)%type.
Definition product := fold_right (Op2 Mul) 1%S.

Definition stands_for env (f : fraction) x :=
  value env (product (snd f)) <> 0 -> value env (fst f) = x * value env (product (snd f)).

Fixpoint remove_one t l :=
  match l with
  | [] => None
  | u :: rest => if same_term t u then Some rest else option_map (cons u) (remove_one t rest)
  end.

(** What is left of each list without the factors that they share. *)
Fixpoint cancel l k :=
  match l with
  | [] => ([], k)
  | t :: rest =>
      match remove_one t k with
      | Some fewer => cancel rest fewer
      | None => let (l', k') := cancel rest k in (t :: l', k')
      end
  end.

Definition sum (f g : fraction) : fraction :=
  let (l, k) := cancel (snd f) (snd g) in ((fst f * product k + fst g * product l)%S, snd f ++ k).

Definition multiple (f g : fraction) : fraction := ((fst f * fst g)%S, snd f ++ snd g).

(** The term, or its reciprocal if [inverted]. *)
Fixpoint as_fraction (inverted : bool) t : fraction :=
  match t, inverted with
  | Op1 Neg a, _ => let (n, d) := as_fraction inverted a in ((- n)%S, d)
  | Op1 (Pow k) a, _ => let (n, d) := as_fraction inverted a in ((n ^ k)%S, concat (repeat d (Pos.to_nat k)))
  | Op2 (Mul | MulOn) a b, _ => multiple (as_fraction inverted a) (as_fraction inverted b)
  | Op2 Div a b, _ => multiple (as_fraction inverted a) (as_fraction (negb inverted) b)
  | Op2 (Add | AddOn) a b, false => sum (as_fraction false a) (as_fraction false b)
  | _, false => (t, [])
  | _, true => (1%S, [t])
  end.

Section Fractions.
  Variable env : positive -> R.
  Notation prod l := (value env (product l)).

  Lemma product_app l k : prod (l ++ k) = prod l * prod k.
  Proof. induction l; simpl; rewrite ?IHl; ring. Qed.

  Lemma product_repeat l n : prod (concat (repeat l n)) = prod l ^ n.
  Proof. induction n; simpl; now rewrite ?product_app, ?IHn. Qed.

  Lemma remove_one_sound t l : forall k, remove_one t l = Some k -> prod l = value env t * prod k.
  Proof.
    induction l as [|u l IH]; simpl; intros k H; [easy|]. destruct (same_term t u) eqn:E.
    - apply same_term_eq in E. congruence.
    - destruct (remove_one t l); inversion H. simpl. rewrite (IH _ eq_refl). ring.
  Qed.

  Lemma cancel_sound l : forall k, prod l * prod (snd (cancel l k)) = prod k * prod (fst (cancel l k)).
  Proof.
    induction l as [|t l IH]; simpl; intro k; [ring|]. destruct (remove_one t k) eqn:E.
    - rewrite (remove_one_sound _ _ _ E), Rmult_assoc, IH. ring.
    - specialize (IH k). destruct (cancel l k). simpl in *. rewrite Rmult_assoc, IH. ring.
  Qed.

  Lemma sum_sound f g x y : stands_for env f x -> stands_for env g y -> stands_for env (sum f g) (x + y).
  Proof.
    unfold stands_for, sum. pose proof (cancel_sound (snd f) (snd g)) as C.
    destruct (cancel _ _). simpl in *. rewrite product_app. intros F G N.
    rewrite F by now apply Rmult_neq_0_reg in N. rewrite C in N.
    rewrite G by now apply Rmult_neq_0_reg in N. rewrite (Rmult_assoc y), <- C. ring.
  Qed.

  Lemma multiple_sound f g x y :
    stands_for env f x -> stands_for env g y -> stands_for env (multiple f g) (x * y).
  Proof.
    unfold stands_for. simpl. rewrite product_app. intros F G N.
    apply Rmult_neq_0_reg in N. rewrite F, G by tauto. ring.
  Qed.

  Lemma as_fraction_sound t :
    forall i, stands_for env (as_fraction i t) (if i then / value env t else value env t).
  Proof.
    assert (Plain : forall u (i : bool),
      stands_for env (if i then (1%S, [u]) else (u, [])) (if i then / value env u else value env u)).
    { intros u [] N; simpl in *; field. lra. }
    induction t as [| | |f a A|g a A b B|]; intro i; try exact (Plain _ i).
    - destruct f; try exact (Plain _ i); specialize (A i); cbn [as_fraction];
        destruct (as_fraction i a); unfold stands_for in *; simpl in *; rewrite ?product_repeat; intro N.
      + rewrite (A N). destruct i; rewrite ?Rinv_opp; ring.
      + rewrite A, Rpow_mult_distr; [now destruct i; rewrite ?pow_inv|].
        contradict N. rewrite N. apply pow_i, Pos2Nat.is_pos.
    - destruct g; try exact (Plain _ i); destruct i; try exact (Plain _ true); cbn [as_fraction negb];
        meaning;
        unfold Rdiv; rewrite ?Rinv_mult, ?Rinv_inv; (apply sum_sound || apply multiple_sound);
        first [exact (A true) | exact (A false) | exact (B true) | exact (B false)].
  Qed.
End Fractions.

(** * Polynomials *)

Fixpoint position t unknowns :=
  match unknowns with
  | [] => None
  | u :: rest => if same_term t u then Some 1%positive else option_map Pos.succ (position t rest)
  end.

Fixpoint unknowns_of t found :=
  match t with
  | Num _ => found
  | Op1 (Neg | Pow _) a => unknowns_of a found
  | Op2 (Add | AddOn | Mul | MulOn) a b => unknowns_of b (unknowns_of a found)
  | _ => if position t found then found else found ++ [t]
  end.

Definition both {A B} (f : A -> A -> B) a b :=
  match a, b with Some x, Some y => Some (f x y) | _, _ => None end.

Fixpoint polynomial unknowns t : option (PExpr Z) :=
  match t with
  | Num z => Some (PEc z)
  | Op1 Neg a => option_map (@PEopp Z) (polynomial unknowns a)
  | Op1 (Pow k) a => option_map (fun p => PEpow p (Npos k)) (polynomial unknowns a)
  | Op2 (Add | AddOn) a b => both (@PEadd Z) (polynomial unknowns a) (polynomial unknowns b)
  | Op2 (Mul | MulOn) a b => both (@PEmul Z) (polynomial unknowns a) (polynomial unknowns b)
  | _ => option_map (PEX Z) (position t unknowns)
  end.

(** Relations are equations such as (sqrt x)^2 = x, by which powers are reduced. *)
Fixpoint rules unknowns relations :=
  match relations with
  | (a = b /\ rest)%S =>
      match both pair (polynomial unknowns a) (polynomial unknowns b) with
      | Some rule => rule :: rules unknowns rest
      | None => rules unknowns rest
      end
  | _ => []
  end.

Fixpoint unknowns_in relations :=
  match relations with (a = b /\ rest)%S => unknowns_of b (unknowns_of a (unknowns_in rest)) | _ => [] end.

Definition vanishes relations t :=
  let unknowns := unknowns_of t (unknowns_in relations) in
  let reductions :=
    mk_monpol_list 0%Z 1%Z Z.add Z.mul Z.sub Z.opp Zeq_bool Z.quotrem (rules unknowns relations) in
  let normal := norm_subst 0%Z 1%Z Z.add Z.mul Z.sub Z.opp Zeq_bool Z.quotrem 100 reductions in
  match polynomial unknowns t with Some p => Peq Zeq_bool (normal p) (normal (PEc 0%Z)) | None => false end.

Section Polynomials.
  Variable env : positive -> R.
  Notation evaluated unknowns :=
    (PEeval 0 1 Rplus Rmult Rminus Ropp IZR N.to_nat pow (map (value env) unknowns)).

  Lemma position_sound t unknowns :
    forall i, position t unknowns = Some i -> BinList.nth 0 i (map (value env) unknowns) = value env t.
  Proof.
    assert (Next : forall i (l : list R), BinList.nth 0 (Pos.succ i) l = BinList.nth 0 i (tl l)).
    { induction i; intro l; simpl; auto.
      rewrite IHi, BinList.jump_succ. simpl. now rewrite !BinList.jump_tl. }
    induction unknowns as [|u rest IH]; cbn [position]; intros i H; [easy|]. destruct (same_term t u) eqn:E.
    - apply same_term_eq in E. inversion H. now subst.
    - destruct (position t rest); inversion H. rewrite Next. now apply IH.
  Qed.

  Lemma polynomial_sound unknowns t :
    forall p, polynomial unknowns t = Some p -> evaluated unknowns p = value env t.
  Proof.
    assert (Unknown : forall u p, option_map (PEX Z) (position u unknowns) = Some p ->
      evaluated unknowns p = value env u).
    { intros u p H. destruct (position u unknowns) eqn:E; inversion H. now apply position_sound. }
    induction t as [|z| |f a A|g a A b B|]; try apply Unknown.
    - now intros p [= <-].
    - destruct f; try apply Unknown; simpl; destruct (polynomial unknowns a); intros ? [= <-];
        simpl; now rewrite A.
    - destruct g; try apply Unknown; simpl; destruct (polynomial unknowns a), (polynomial unknowns b);
        intros ? [= <-]; simpl; now rewrite A, B.
  Qed.

  Lemma rules_sound unknowns relations : holds env relations ->
    interp_PElist 0 1 Rplus Rmult Rminus Ropp eq IZR N.to_nat pow (map (value env) unknowns)
      (rules unknowns relations).
  Proof.
    induction relations as [| | | |p _ rest IH| | |]; try easy.
    destruct p as [[] a b| | | | | | |]; try easy. simpl. intros [E H]. specialize (IH H).
    destruct (polynomial unknowns a) eqn:A, (polynomial unknowns b) eqn:B; auto.
    apply polynomial_sound in A, B. simpl. rewrite A, B. now destruct (rules unknowns rest).
  Qed.

  Lemma vanishes_sound relations t : holds env relations -> vanishes relations t = true -> value env t = 0.
  Proof.
    unfold vanishes. intro H. destruct (polynomial _ t) eqn:P; [|easy]. rewrite <- (polynomial_sound _ _ _ P).
    exact (RField_ring_lemma1 100 _ _ _ (PEc 0%Z) (rules_sound _ _ H)).
  Qed.
End Polynomials.

(** * Restating a formula *)

(** Terms that must be 0 for q to follow from p. An equation may also follow from nothing. *)
Fixpoint differences p q : list term :=
  if same_formula p q then [] else
  match p, q with
  | Cmp r a b, Cmp s c d => if relation_beq r s then [(a - b) - (c - d)] else [1]
  | Same a b, Same c d | Differ a b, Differ c d => [a - c; b - d]
  | And a b, And c d | Or a b, Or c d => differences a c ++ differences b d
  | Top, Cmp Eq a b => [a - b]
  | _, _ => [1]
  end%S.

Lemma differences_sound env p :
  forall q, Forall (fun t => value env t = 0) (differences p q) -> holds env p -> holds env q.
Proof.
  assert (One : ~ Forall (fun t => value env t = 0) [1%S]) by (intro H; inversion H; simpl in *; lra).
  assert (Two : forall a b c d, Forall (fun t => value env t = 0) [a - c; b - d]%S ->
    value env a = value env c /\ value env b = value env d).
  { intros a b c d. rewrite !Forall_cons_iff. simpl. lra. }
  induction p; intro q; cbn [differences];
    (destruct (same_formula _ q) eqn:E; [now apply same_formula_eq in E as <-|clear E]);
    destruct q; try (intro F; now destruct (One F)); rewrite ?Forall_app; meaning;
    try (intro F; now apply Two in F as [-> ->]); try (specialize (IHp1 q1); specialize (IHp2 q2); tauto).
  - destruct (relation_beq r r0) eqn:E; [|tauto]. apply internal_relation_dec_bl in E as <-.
    intro F. apply Forall_inv in F. destruct r; meaning; lra.
  - destruct r; try tauto. intro F. apply Forall_inv in F. meaning. lra.
Qed.

Definition nonzero t := match t with Num (Zpos _ | Zneg _) => Top | _ => (t <> 0)%S end.

Lemma nonzero_product env l : holds env (all (map nonzero l)) -> value env (product l) <> 0.
Proof.
  induction l as [|t l IH]; simpl; [lra|]. intros [T L]. apply Rmult_integral_contrapositive_currified; auto.
  destruct t as [|[]| | | |]; auto; now apply not_0_IZR.
Qed.

Lemma algebra_sound equations relations p q fractions :
  fractions = map (fun t => as_fraction false (rewritten false equations t)) (differences p q) ->
  forallb (fun f => vanishes relations (fst f)) fractions = true ->
  entails (p /\ equations /\ relations /\ all (map (fun f => all (map nonzero (snd f))) fractions)) q.
Proof.
  intros -> V env (P & E & R & N). apply (differences_sound env p); auto.
  induction (differences p q) as [|t l IH]; constructor;
    cbn [map forallb] in V; apply andb_prop in V as [V V']; destruct N as [N N']; auto.
  apply nonzero_product in N. apply (vanishes_sound env _ _ R) in V.
  rewrite (as_fraction_sound env _ false N), value_rewritten in V by assumption.
  apply Rmult_integral in V. tauto.
Qed.

(** From p, conclude q, which differs from it by algebra once the equations are used. *)
Definition by_algebra equations relations p q :=
  let fractions := map (fun t => as_fraction false (rewritten false equations t)) (differences p q) in
  provided _ (algebra_sound equations relations p q fractions eq_refl).
