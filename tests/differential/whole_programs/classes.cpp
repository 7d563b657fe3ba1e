#include "marks.h"

int first, second;
int *to_first = &first;

struct Shape {
  int *kept;
  Shape(int *p);
  virtual ~Shape() {}
  virtual void draw(int *p) { is_no(p, to_first); }
  virtual int *own() { return kept; }
};
Shape::Shape(int *p) : kept(p) {}

struct Named {
  virtual void name(int *p) = 0;
};

struct Circle : Shape, Named {
  Circle() : Shape(&second) {}
  void draw(int *p) override { is_must(p, to_first); }
  void name(int *p) override { is_must(p, &second); is_no(p, to_first); }
};

struct Plain {
  virtual void run(int *p) { is_no(p, &first); }
};
struct Derived : Plain {
  void run(int *p) override { is_must(p, to_first); }
};

int main() {
  Circle *circle = new Circle;
  Named *named = circle;
  named->name(&second);
  Shape *shape = circle;
  is_must(shape->own(), &second);
  Plain *plain = new Derived;
  plain->run(&first);
  shape->draw(&first);
  delete shape;
}
