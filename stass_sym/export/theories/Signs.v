(** Proof by cases on signs. The signs of a sum or a product follow from those of its parts. *)

From Coq Require Import Psatz.
From Stass Require Import Syntax.

(** Whether a number may be negative, zero and positive. *)
Record signs := Signs { below : bool; zero : bool; above : bool }.

Definition has s x := (x < 0 -> below s = true) /\ (x = 0 -> zero s = true) /\ (x > 0 -> above s = true).

Definition any := Signs true true true.
Definition inhabited s := below s || zero s || above s.
Definition meet s t := Signs (below s && below t) (zero s && zero t) (above s && above t).
Definition flip s := Signs (above s) (zero s) (below s).
Definition unlike s t := below s && above t || above s && below t.
Definition plus s t := Signs (below s || below t) (zero s && zero t || unlike s t) (above s || above t).
Definition times s t := Signs (unlike s t) (zero s || zero t) (unlike s (flip t)).
Definition square s := Signs false (zero s) (below s || above s).
Definition mixed s t := unlike s t || zero s && (below t || above t) || zero t && (below s || above s).

Definition allowed r :=
  match r with
  | Lt => Signs true false false | Le => Signs true true false | Eq => Signs false true false
  | Ne => Signs true false true | Ge => Signs false true true | Gt => Signs false false true
  end.

Lemma has_cases s x :
  has s x -> x < 0 /\ below s = true \/ x = 0 /\ zero s = true \/ x > 0 /\ above s = true.
Proof. unfold has. pose proof (Rtotal_order x 0). tauto. Qed.

Ltac by_sign :=
  intros; repeat match goal with H : has _ _ |- _ => apply has_cases in H; destruct H as [[]|[[]|[]]] end;
  unfold has, inhabited, mixed, plus, times, unlike; simpl;
  repeat match goal with H : _ = true |- _ => rewrite H; clear H end;
  simpl; rewrite ?orb_true_r; repeat split; intros; reflexivity || (exfalso; nra).

Lemma has_any x : has any x. Proof. now repeat split. Qed.
Lemma has_inhabited s x : has s x -> inhabited s = true. Proof. by_sign. Qed.
Lemma has_flip s x : has s x -> has (flip s) (- x). Proof. by_sign. Qed.
Lemma has_square s x : has s x -> has (square s) (x * x). Proof. by_sign. Qed.
Lemma has_plus s t x y : has s x -> has t y -> has (plus s t) (x + y). Proof. by_sign. Qed.
Lemma has_times s t x y : has s x -> has t y -> has (times s t) (x * y). Proof. by_sign. Qed.

Lemma has_meet s t x : has s x -> has t x -> has (meet s t) x.
Proof. unfold has. simpl. rewrite !andb_true_iff. tauto. Qed.

Lemma has_allowed r x y : compare r x y -> has (allowed r) (x + - y).
Proof. destruct r; simpl; by_sign. Qed.

Lemma has_same s x y : same_sign x y -> has s x -> has s y.
Proof. intros [B A] (N & Z & P). repeat split; intro; [apply N | apply Z | apply P]; lra. Qed.

Lemma has_mixed s t x y : has s x -> has t y -> ~ same_sign x y -> mixed s t = true.
Proof. unfold same_sign. by_sign. Qed.

Lemma has_inverse s x : has s x -> has s (/ x).
Proof.
  apply has_same. unfold same_sign. pose proof (Rinv_lt_0_compat x). pose proof (Rinv_0_lt_compat x).
  destruct (Req_dec x 0) as [->|]; rewrite ?Rinv_0; lra.
Qed.

Lemma same_sign_odd x k : same_sign x (x * (x ^ k * x ^ k)).
Proof.
  unfold same_sign. destruct (Req_dec x 0) as [->|N]; [lra|].
  pose proof (Rsqr_pos_lt _ (pow_nonzero x k N)) as P. unfold Rsqr in P. repeat split; intro; nra.
Qed.

Definition raised s k := match k with xO _ => square s | _ => s end.

Lemma has_raised k : forall s x, has s x -> has (raised s k) (x ^ Pos.to_nat k).
Proof.
  induction k as [k _|k IH|]; intros s x H.
  - rewrite Pos2Nat.inj_xI. simpl. rewrite Nat.add_0_r, pow_add. eauto using has_same, same_sign_odd.
  - rewrite Pos2Nat.inj_xO. simpl. rewrite Nat.add_0_r, pow_add.
    apply IH, has_square in H. now destruct k.
  - simpl. now rewrite Rmult_1_r.
Qed.

(** A case says of some terms how they compare with 0. *)
Definition case := list (term * relation).
Definition within env (c : case) := Forall (fun '(t, r) => compare r (value env t) 0) c.

Fixpoint narrowed (c : case) t s :=
  match c with
  | [] => s
  | (u, r) :: rest => narrowed rest t (if same_term u t then meet s (allowed r) else s)
  end.

Fixpoint signs_of c t :=
  narrowed c t
    match t with
    | Num z => allowed (match z with Z0 => Eq | Zpos _ => Gt | Zneg _ => Lt end)
    | Op1 Neg a => flip (signs_of c a)
    | Op1 (Pow k) a => raised (signs_of c a) k
    | Op2 (Add | AddOn) a b => plus (signs_of c a) (signs_of c b)
    | Op2 (Mul | MulOn | Div) a b => times (signs_of c a) (signs_of c b)
    | _ => any
    end.

Lemma has_compared r x : compare r x 0 -> has (allowed r) x.
Proof. intro H. apply has_allowed in H. now rewrite Ropp_0, Rplus_0_r in H. Qed.

Lemma has_narrowed env c t :
  within env c -> forall s, has s (value env t) -> has (narrowed c t s) (value env t).
Proof.
  induction 1 as [|[u r] rest H _ IH]; simpl; auto. intros. apply IH.
  destruct (same_term u t) eqn:E; auto. apply same_term_eq in E as ->. auto using has_meet, has_compared.
Qed.

Lemma has_signs env c t : within env c -> has (signs_of c t) (value env t).
Proof.
  intro W. induction t; cbn [signs_of]; apply has_narrowed; auto using has_any.
  - apply has_compared. destruct z; simpl; auto; now apply IZR_lt.
  - destruct f; meaning; auto using has_any, has_flip, has_raised.
  - destruct g; meaning; unfold Rdiv; auto using has_any, has_plus, has_times, has_inverse.
Qed.

(** Whether a formula may have a given truth value in a case. *)
Fixpoint may c (truth : bool) p :=
  match p, truth with
  | Cmp r a b, _ =>
      inhabited (meet (plus (signs_of c a) (flip (signs_of c b))) (allowed (if truth then r else opposite r)))
  | Same a b, true | Differ a b, false => inhabited (meet (signs_of c a) (signs_of c b))
  | Same a b, false | Differ a b, true => mixed (signs_of c a) (signs_of c b)
  | And p q, true | Or p q, false => may c truth p && may c truth q
  | And p q, false | Or p q, true => may c truth p || may c truth q
  | Top, false | Bottom, true => false
  | _, _ => true
  end.

Lemma may_sound env c p :
  within env c -> (holds env p -> may c true p = true) /\ (may c false p = false -> holds env p).
Proof.
  intro W. pose proof (fun t => has_signs env c t W) as S.
  assert (C : forall r a b, compare r (value env a) (value env b) -> may c true (Cmp r a b) = true).
  { intros. eapply has_inhabited, has_meet; [|apply has_allowed]; eauto using has_plus, has_flip. }
  assert (E : forall a b, holds env (Same a b) -> may c true (Same a b) = true).
  { intros a b H. apply (has_inhabited _ (value env b)), has_meet; eauto using has_same. }
  pose proof (fun a b => has_mixed _ _ _ _ (S a) (S b)) as D.
  induction p; cbn [may holds] in *;
    rewrite ?andb_true_iff, ?orb_true_iff, ?andb_false_iff, ?orb_false_iff; try easy; try tauto;
    split; auto; intro F.
  - destruct (either r (value env a) (value env b)) as [|H]; auto. apply C in H. congruence.
  - apply Classical_Prop.NNPP. intro H. apply D in H. congruence.
  - intro H. apply E in H. congruence.
Qed.

(** A tree of cases. Each ends where the goal holds, a premise fails, or a term has no sign left. *)
Inductive tree :=
| Split (t : term) (r : relation) (yes no : tree)
| Holds
| Against (p : formula)
| Unsigned (t : term).

Fixpoint cited tr :=
  match tr with Split _ _ yes no => And (cited yes) (cited no) | Against p => p | _ => Top end.

Fixpoint closes goal (c : case) tr : bool :=
  match tr with
  | Split t r yes no => closes goal ((t, r) :: c) yes &&& closes goal ((t, opposite r) :: c) no
  | Holds => negb (may c false goal)
  | Against p => negb (may c true p)
  | Unsigned t => negb (inhabited (signs_of c t))
  end.

Lemma closes_sound goal tr : closes goal [] tr = true -> entails (cited tr) goal.
Proof.
  intros H env. assert (W : within env []) by constructor. revert H W. generalize ([] : case).
  induction tr as [t r yes Y no N| |p|t]; cbn [closes cited holds]; intros c H W P;
    rewrite ?negb_true_iff in H.
  - booleans. destruct P, (either r (value env t) 0); [eapply Y | eapply N]; eauto; now constructor.
  - now apply (may_sound env c).
  - apply (may_sound env c) in P; congruence || auto.
  - now rewrite (has_inhabited _ _ (has_signs env c t W)) in H.
Qed.

Definition by_signs goal tr := provided _ (closes_sound goal tr).
