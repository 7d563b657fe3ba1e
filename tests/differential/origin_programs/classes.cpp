#include "marks.h"

int x, y, z;

struct Base {
  int *held;
  Base(int *p);
  virtual ~Base() {}
  virtual int *get() { return &x; }
  virtual void set(int *p) { held = p; }
};
Base::Base(int *p) : held(p) {}

struct Derived : Base {
  Derived(int *p) : Base(p) {}
  int *get() override { return &y; }
};

struct Other {
  virtual int *other() { return &x; }
};

struct Both : Base, Other {
  Both() : Base(&z) {}
  int *other() override { return held; }
};

struct Owner {
  int *data;
  Owner() : data(new int) {}
  Owner(Owner &&old) : data(old.data) { old.data = nullptr; }
  ~Owner() { delete data; }
};

Base *make(int *p) { return new Derived(p); }

void virtual_calls() {
  int a, b;
  Base base(&a), *heap = new Derived(&b), &reference = base;
  SAME(reference.get(), &x);
  SAME(heap->get(), &y);
  heap->set(&a), reference.set(&b);
  SAME(heap->held, &a);
  SAME(base.held, &b);
  delete heap;
  SAME(make(&a)->get(), &y);
  Both both;
  Other *other = &both;
  SAME(other->other(), &z);
}

void owners() {
  Owner first, second;
  APART(first.data, second.data);
  int *data = first.data;
  Owner third(static_cast<Owner &&>(first));
  SAME(third.data, data);
}

void change(int *&p, bool fails) {
  if (fails) throw 1;
  p = &y;
}

void unwinding(bool fails) {
  int *p = &x;
  try {
    change(p, fails);
    SAME(p, &y);
  } catch (int) {
    EITHER(p, &y);
  }
}

void attempt(int *&p, bool fails) {
  try {
    change(p, fails);
  } catch (int) {
  }
}

void caught(bool fails) {
  int *p = &x;
  attempt(p, fails);
  EITHER(p, &y);
}

void lambdas() {
  int a, *p = &x;
  auto set = [&](int *q) { p = q; };
  set(&a);
  SAME(p, &a);
}

int main(int count, char **) {
  virtual_calls(), owners(), unwinding(count), unwinding(!count), lambdas();
  caught(count), caught(!count);
}
