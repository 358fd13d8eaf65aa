import java.io.BufferedReader;
import java.io.FileReader;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Prints J48's best time for fit and predict after warm-up, and its accuracy. */
public class TimeJ48 {
  public static void main(String[] args) throws Exception {
    Instances train = read(args[0]), test = read(args[1]);
    Instances sample = new Instances(train, 0, Math.min(2000, train.numInstances()));
    for (long start = System.nanoTime(); System.nanoTime() - start < 3e9; ) run(sample, sample);
    double best = Double.MAX_VALUE, spent = 0, accuracy = 0;
    for (int round = 0; round < 15 && spent < 3; round++) {
      long start = System.nanoTime();
      accuracy = run(train, test);
      double seconds = (System.nanoTime() - start) / 1e9;
      best = Math.min(best, seconds);
      spent += seconds;
    }
    System.out.println(best + " " + accuracy);
  }

  static Instances read(String path) throws Exception {
    Instances rows = new Instances(new BufferedReader(new FileReader(path)));
    rows.setClassIndex(rows.numAttributes() - 1);
    return rows;
  }

  static double run(Instances train, Instances test) throws Exception {
    J48 tree = new J48();
    tree.buildClassifier(train);
    int right = 0;
    for (int i = 0; i < test.numInstances(); i++)
      if (tree.classifyInstance(test.instance(i)) == test.instance(i).classValue()) right++;
    return (double) right / test.numInstances();
  }
}
