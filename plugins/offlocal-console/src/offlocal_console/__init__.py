"""A web console for the person who supervises agents. `offlocal console` opens it."""
